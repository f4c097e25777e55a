// Pays with the official MCP client, which is given no token. It must find the issuer through the service's metadata.
// Usage: node mcp-oauth-client.mjs URL CLIENT_ID ISSUER
import { ClientCredentialsProvider } from '@modelcontextprotocol/sdk/client/auth-extensions.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [url, clientId, expectedIssuer] = process.argv.slice(2);
const authProvider = new ClientCredentialsProvider({ clientId, clientSecret: 'secret', expectedIssuer });
const client = new Client({ name: 'interop-test', version: '1.0.0' });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider }));
const paid = await client.callTool({ name: 'process_payment', arguments: { amount: '12.50', idempotency_key: 'k' } });
await client.close();
console.log(JSON.stringify(paid.structuredContent));
