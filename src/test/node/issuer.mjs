// Runs oidc-provider, a certified OpenID provider, on loopback, and prints its address.
// A client's id is its tokens' subject, and its secret is "secret". A token's audience is the resource that was asked for.
import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const GROUPS = { robot: [], stranger: ['sales'], 'finance-1': ['finance'], 'finance-2': ['finance'] };

// The provider writes its notices to standard output, which the test reads.
console.info = () => {};

const server = createServer().listen(0, '127.0.0.1', () => {
  const origin = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(origin, {
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    clients: Object.keys(GROUPS).map((id) => ({
      client_id: id,
      client_secret: 'secret',
      grant_types: ['client_credentials'],
      redirect_uris: [],
      response_types: [],
    })),
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (context, resource) => ({ scope: '', audience: resource, accessTokenFormat: 'jwt' }),
      },
    },
    ttl: { ClientCredentials: 600 },
    extraTokenClaims: (context, token) => ({ groups: GROUPS[token.clientId] }),
  });
  server.on('request', provider.callback());
  console.log(origin);
});

// Ends with the test's JVM, however that ends.
process.stdin.on('end', () => process.exit()).resume();
