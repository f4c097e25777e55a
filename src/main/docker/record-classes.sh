#!/usr/bin/env bash
# Runs the given java command, sends the service one order, and stops it. The JVM can then archive the classes that a
# start and a payment need. The model and Stripe are at a closed port on loopback, so nothing is paid.
set -euo pipefail

port="${SERVER_PORT:-8080}"
data="$(mktemp -d)"
"$@" --server.port="$port" --payments.data-dir="$data" \
  --spring.ai.openai.base-url=http://127.0.0.1:9 --payments.agent.rules-first=true \
  --payments.provider=stripe --payments.stripe.base-url=http://127.0.0.1:9 --payments.stripe.api-key=sk_test_unused \
  --payments.callers.training.key-sha256="$(printf training | sha256sum | cut -c1-64)" \
  --payments.callers.training.customer=cus_unused --payments.callers.training.payment-method=pm_unused &
service=$!
trap 'kill "$service" 2>/dev/null && wait "$service" || true; rm -r "$data"' EXIT

until (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
  kill -0 "$service"
  sleep 1
done

order='{"instruction": "Process payment of $50"}'
exec 3<>"/dev/tcp/127.0.0.1/$port"
printf '%s\r\n' 'POST /payments HTTP/1.0' 'Authorization: Bearer training' 'Idempotency-Key: training' \
  'Content-Type: application/json' "Content-Length: ${#order}" '' >&3
printf %s "$order" >&3
grep provider_unavailable <&3
