#!/bin/sh
# Makes the keys, and the certificates by which gateways and runners know each other, in a new
# folder. Each subfolder is one Secret: kubectl create secret generic NAME --from-file=FOLDER/NAME
set -eu
umask 077
mkdir "${1:?usage: make-secrets.sh NEW_FOLDER}"
cd "$1"

mkdir sluicegate-keys
for purpose in token checkpoint data pseudonym; do
  openssl rand -base64 32 > "sluicegate-keys/$purpose.1.key"
done

# Each side trusts only the other's certificate, so a runner cannot pass for a gateway.
for side in gateway runner; do
  mkdir "sluicegate-$side-identity"
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
    -subj "/CN=sluicegate-$side" -addext "subjectAltName=DNS:sluicegate-$side" \
    -keyout "sluicegate-$side-identity/tls.key" -out "sluicegate-$side-identity/tls.crt"
done
cp sluicegate-runner-identity/tls.crt sluicegate-gateway-identity/ca.crt
cp sluicegate-gateway-identity/tls.crt sluicegate-runner-identity/ca.crt
