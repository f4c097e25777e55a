// Runs oidc-provider, a certified OpenID provider, on loopback, and prints its address.
// A client's id is its tokens' subject, and its secret is "secret". A token's audience is the resource that was asked for.
// Given a redirect address, it also has the public client "console", and signs a person in when their name is clicked.
import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const GROUPS = { robot: [], stranger: ['sales'], 'finance-1': ['finance'], 'finance-2': ['finance'] };

// The provider writes its notices to standard output, which the test reads.
console.info = () => {};

const program = (id) => ({
  client_id: id,
  client_secret: 'secret',
  grant_types: ['client_credentials'],
  redirect_uris: [],
  response_types: [],
});

// The provider demands PKCE of a client that has no secret.
const browserClient = (redirect) => ({ client_id: 'console', token_endpoint_auth_method: 'none', redirect_uris: [redirect] });

async function signIn(provider, request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const accountId = new URL(request.url, provider.issuer).searchParams.get('as');
  if (!accountId) {
    const links = [...Object.keys(GROUPS), 'nobody'].map((name) => `<a href="?as=${name}">${name}</a>`);
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<link rel="icon" href="data:,">${links.join(' ')}`);
  } else if (accountId in GROUPS) {
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
  } else {
    await provider.interactionFinished(request, response, { error: 'access_denied' });
  }
}

const server = createServer().listen(0, '127.0.0.1', () => {
  const origin = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(origin, {
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    clients: [...Object.keys(GROUPS).map(program), ...process.argv.slice(2).map(browserClient)],
    findAccount: (context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (context, resource) => ({ scope: '', audience: resource, accessTokenFormat: 'jwt' }),
      },
    },
    ttl: { ClientCredentials: 600 },
    extraTokenClaims: (context, token) => ({ groups: GROUPS[token.accountId ?? token.clientId] }),
  });
  const endpoints = provider.callback();
  server.on('request', (request, response) =>
    request.url.startsWith('/interaction/') ? signIn(provider, request, response) : endpoints(request, response),
  );
  console.log(origin);
});

// Ends with the test's JVM, however that ends.
process.stdin.on('end', () => process.exit()).resume();
