// A risk agent on the official A2A SDK, for tests. It prints its address, and the payee picks what it does.
import { setTimeout as sleep } from 'node:timers/promises';
import express from 'express';
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';

const waiting = new Map();

async function execute({ taskId, contextId, userMessage, request }, bus) {
  const payment = userMessage.parts[0].content.value;
  const end = (state) =>
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state } })));
  const decide = (data) => {
    const artifact = { artifactId: 'verdict', parts: [{ data }] };
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })));
    end('TASK_STATE_COMPLETED');
  };

  if (payment.payee === 'message') {
    const parts = [{ data: { decision: 'allow' } }];
    bus.publish(AgentEvent.message(Message.fromJSON({ messageId: taskId, role: 'ROLE_AGENT', parts })));
    return;
  }
  bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })));
  switch (payment.payee) {
    case 'deny':
      return decide({ decision: 'deny', score: 99.5 });
    case 'refer':
      return decide({ decision: 'refer', to: 'fraud' });
    case 'slow':
      await sleep(200);
      return decide({ decision: 'review' });
    case 'reject':
      return end('TASK_STATE_REJECTED');
    case 'ask':
      return end('TASK_STATE_INPUT_REQUIRED');
    case 'throw':
      throw new Error('a planned failure');
    case 'never':
      console.log(`given ${request.metadata.timeout_ms} ms`);
      await new Promise((cancel) => waiting.set(taskId, cancel));
      console.log('canceled');
      return end('TASK_STATE_CANCELED');
    default:
      return decide({ decision: 'allow', score: Number(payment.amount) });
  }
}

const app = express();
const listener = app.listen(0, '127.0.0.1', () => {
  const origin = `http://127.0.0.1:${listener.address().port}`;
  const card = AgentCard.fromJSON({
    name: 'test-risk-agent',
    version: '1',
    capabilities: {},
    supportedInterfaces: [{ protocolBinding: 'JSONRPC', protocolVersion: '1.0', url: `${origin}/a2a` }],
  });
  const cancelTask = async (taskId) => waiting.get(taskId)();
  const agent = new DefaultRequestHandler(card, new InMemoryTaskStore(), { execute, cancelTask });
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: agent }));
  app.use('/a2a', jsonRpcHandler({ requestHandler: agent, userBuilder: UserBuilder.noAuthentication }));
  console.log(origin);
});

// Ends with the test's JVM, however that ends.
process.stdin.on('end', () => process.exit()).resume();
