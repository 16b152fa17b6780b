package io.tallywatch.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads certificates and private keys from PEM files. */
final class Pem {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([^-]*)-----END");

  private Pem() {}

  static List<Certificate> certificates(String key, Path file) {
    List<Certificate> found = new ArrayList<>();
    Matcher block = CERTIFICATE.matcher(SecretFiles.read(key, file));
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      while (block.find()) {
        found.add(
            factory.generateCertificate(new ByteArrayInputStream(block.group().getBytes(UTF_8))));
      }
    } catch (CertificateException e) {
      throw SecretFiles.unusable(key, file, "holds a damaged certificate; export it again as PEM");
    }
    if (found.isEmpty()) {
      throw SecretFiles.unusable(key, file, "holds no BEGIN CERTIFICATE block; give a PEM file");
    }
    return found;
  }

  /** Reads the key that belongs to {@code publicKey}. */
  static PrivateKey privateKey(String key, Path file, PublicKey publicKey) {
    String text = SecretFiles.read(key, file);
    Matcher block = KEY.matcher(text);
    if (!block.find()) {
      throw SecretFiles.unusable(
          key,
          file,
          text.contains("ENCRYPTED")
              ? "holds an encrypted key; decrypt it with 'openssl pkey'"
              : "holds no PEM private key; set tls_key_file to the file that does");
    }
    try {
      byte[] der = Base64.getMimeDecoder().decode(block.group(2));
      byte[] pkcs8 = block.group(1) == null ? der : toPkcs8(der, publicKey);
      PrivateKey privateKey =
          KeyFactory.getInstance(publicKey.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      checkPair(privateKey, publicKey);
      return privateKey;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw SecretFiles.unusable(
          key, file, "does not hold the key of the first certificate in tls_cert_file");
    }
  }

  /** With a wrong key the handshake fails, and the server seldom says why. */
  private static void checkPair(PrivateKey privateKey, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (publicKey.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> publicKey.getAlgorithm();
            });
    signature.initSign(privateKey);
    signature.update((byte) 1);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update((byte) 1);
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("the keys are not a pair");
    }
  }

  /**
   * The JDK reads only PKCS#8, which is the older forms wrapped with the name of their algorithm.
   * The public key's encoding starts with that same name.
   */
  private static byte[] toPkcs8(byte[] key, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int algorithm = info[1] < 0 ? 2 + (info[1] & 0x7F) : 2;
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    body.writeBytes(new byte[] {0x02, 1, 0});
    body.writeBytes(Arrays.copyOfRange(info, algorithm, algorithm + 2 + info[algorithm + 1]));
    body.writeBytes(element(0x04, key));
    return element(0x30, body.toByteArray());
  }

  private static byte[] element(int tag, byte[] content) {
    int length = content.length;
    ByteBuffer out = ByteBuffer.allocate(length + 4).put((byte) tag);
    if (length > 0xFF) {
      out.put((byte) 0x82).put((byte) (length >> 8));
    } else if (length > 0x7F) {
      out.put((byte) 0x81);
    }
    out.put((byte) length).put(content);
    return Arrays.copyOf(out.array(), out.position());
  }
}
