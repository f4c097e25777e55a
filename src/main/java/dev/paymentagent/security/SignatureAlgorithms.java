package dev.paymentagent.security;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jose.crypto.impl.BaseJWSProvider;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.proc.ConfigurableJWTProcessor;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.interfaces.EdECPublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** The signatures that a token may have: RSA, ECDSA and Ed25519. Nimbus checks Ed25519 only with a further library, so the JDK does it. */
final class SignatureAlgorithms {

    private static final Set<JWSAlgorithm> ED25519 = Set.of(JWSAlgorithm.EdDSA, JWSAlgorithm.Ed25519);

    /** What stands before the 32 bytes of an Ed25519 key in its X.509 form (RFC 8410). */
    private static final String X509_PREFIX = "302a300506032b6570032100";

    private SignatureAlgorithms() {}

    static void acceptPublicKeyAlgorithms(ConfigurableJWTProcessor<SecurityContext> processor) {
        JWKSource<SecurityContext> keys =
                ((JWSVerificationKeySelector<SecurityContext>) processor.getJWSKeySelector()).getJWKSource();
        Set<JWSAlgorithm> usual = new HashSet<>(JWSAlgorithm.Family.RSA);
        usual.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
        var usualKeys = new JWSVerificationKeySelector<>(usual, keys);
        processor.setJWSKeySelector((header, context) -> ED25519.contains(header.getAlgorithm())
                ? keys.get(new JWKSelector(JWKMatcher.forJWSHeader(header)), context).stream()
                        .map(key -> key.toOctetKeyPair())
                        .filter(key -> key.getCurve().equals(Curve.Ed25519))
                        .map(SignatureAlgorithms::publicKey)
                        .toList()
                : usualKeys.selectJWSKeys(header, context));
        processor.setJWSVerifierFactory(new DefaultJWSVerifierFactory() {
            @Override
            public JWSVerifier createJWSVerifier(JWSHeader header, Key key) throws JOSEException {
                return key instanceof EdECPublicKey edwards
                        ? new Ed25519Verifier(edwards)
                        : super.createJWSVerifier(header, key);
            }
        });
    }

    private static PublicKey publicKey(OctetKeyPair key) {
        HexFormat hex = HexFormat.of();
        try {
            return KeyFactory.getInstance("Ed25519")
                    .generatePublic(
                            new X509EncodedKeySpec(hex.parseHex(X509_PREFIX + hex.formatHex(key.getDecodedX()))));
        } catch (GeneralSecurityException malformed) {
            throw new IllegalStateException("The issuer publishes a malformed Ed25519 key", malformed);
        }
    }

    private static final class Ed25519Verifier extends BaseJWSProvider implements JWSVerifier {

        private final PublicKey key;

        Ed25519Verifier(PublicKey key) {
            super(ED25519);
            this.key = key;
        }

        @Override
        public boolean verify(JWSHeader header, byte[] content, Base64URL signature) throws JOSEException {
            try {
                Signature check = Signature.getInstance("Ed25519");
                check.initVerify(key);
                check.update(content);
                return header.getCriticalParams() == null && check.verify(signature.decode());
            } catch (SignatureException malformed) {
                return false;
            } catch (GeneralSecurityException unsupported) {
                throw new JOSEException("Ed25519 cannot be checked", unsupported);
            }
        }
    }
}
