// Pays with the official MCP client for a person who signs in. It is told neither the issuer nor a scope.
// It prints the address at which to sign in, and reads the authorization code from standard input.
// Usage: node mcp-sign-in-client.mjs URL CLIENT_ID
import { once } from 'node:events';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [url, clientId] = process.argv.slice(2);
const kept = {};
const authProvider = {
  redirectUrl: 'http://127.0.0.1:9/callback',
  clientMetadata: {},
  clientInformation: () => ({ client_id: clientId }),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  redirectToAuthorization: (address) => console.log(address.href),
};
const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const client = new Client({ name: 'interop-test', version: '1.0.0' });

const first = transport();
await client.connect(first).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
const [code] = await once(process.stdin, 'data');
await first.finishAuth(code.toString());
await client.connect(transport());
const paid = await client.callTool({ name: 'process_payment', arguments: { amount: '7.50', idempotency_key: 'k' } });
await client.close();
console.log(JSON.stringify(paid.structuredContent));
