// Pays through the service with the official MCP client, and prints what it saw as JSON.
// Usage: node mcp-client.mjs URL KEY
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [url, key] = process.argv.slice(2);
const transport = new StreamableHTTPClientTransport(new URL(url), {
  requestInit: { headers: { Authorization: `Bearer ${key}` } },
});
const client = new Client({ name: 'interop-test', version: '1.0.0' });
await client.connect(transport);
await client.ping();

const call = (name, args) => client.callTool({ name, arguments: args });
const order = { amount: '12.50', idempotency_key: 'order-1' };
const seen = { protocol: transport.protocolVersion, tools: (await client.listTools()).tools.length };
seen.preview = await call('preview_payment', { amount: '12.50' });
seen.paid = await call('process_payment', order);
seen.retried = await call('process_payment', order);
seen.denied = await call('process_payment', { amount: '99999', idempotency_key: 'order-2' });
seen.refund = await call('refund_payment', { payment_id: seen.paid.structuredContent.id, idempotency_key: 'refund-1' });
seen.got = await call('get_payment', { idempotency_key: 'order-1' });
seen.found = await call('find_payments', {});
seen.circuits = await call('get_circuits');
seen.budgets = await call('get_budgets');
seen.payees = await call('list_payees', {});
const held = await call('process_payment', { amount: '1500', idempotency_key: 'order-3' });
seen.withdrawn = await call('withdraw_payment', { payment_id: held.structuredContent.id });
const asked = (await call('process_payment', { instruction: 'Pay $7, no rush', idempotency_key: 'order-4' })).structuredContent;
seen.answered = await call('answer_question', { run_id: asked.run_id, choice: asked.choices[0].id });
seen.unknown = await call('approve_payment', {}).catch((error) => error.code);
await client.close();
console.log(JSON.stringify(seen));
