import java.security.*;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;

// The JDK's providers, with their policy files and the system's random devices.
public class Main {
    public static void main(String[] args) throws Exception {
        HexFormat hex = HexFormat.of();
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA3-256")) {
            System.out.println(name + " " + hex.formatHex(MessageDigest.getInstance(name).digest("abc".getBytes())));
        }
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("key".getBytes(), "HmacSHA256"));
        byte[] secret = mac.doFinal("text".getBytes());
        System.out.println(hex.formatHex(secret));

        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        SecretKey key = new SecretKeySpec(secret, "AES");
        GCMParameterSpec parameters = new GCMParameterSpec(128, new byte[12]);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] sealed = cipher.doFinal("a message of more than one block".getBytes());
        System.out.println(hex.formatHex(sealed));
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        System.out.println(new String(cipher.doFinal(sealed)));
        sealed[3] ^= 1;
        try {
            cipher.doFinal(sealed);
        } catch (AEADBadTagException e) {
            System.out.println("bad tag");
        }

        SecureRandom random = new SecureRandom();
        System.out.println(random.getAlgorithm() + " " + (random.nextLong() != random.nextLong()) + " " + random.generateSeed(4).length);
        System.out.println(UUID.randomUUID().version());
    }
}
