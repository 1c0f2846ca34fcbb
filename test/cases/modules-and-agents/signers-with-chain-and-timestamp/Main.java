import java.io.InputStream;
import java.net.JarURLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.cert.CertPath;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.jar.JarEntry;
import java.util.stream.Collectors;

// A class has the very signers that the JDK's own JarFile finds: in order, with their chains and timestamps.
public class Main {
    static String names(CertPath path) {
        return path.getCertificates().stream()
                .map(each -> ((X509Certificate) each).getSubjectX500Principal().getName())
                .collect(Collectors.joining(" < "));
    }

    static void show(Class<?> type) throws Exception {
        System.out.println(type.getName());
        CodeSource source = type.getProtectionDomain().getCodeSource();
        for (CodeSigner signer : source.getCodeSigners()) {
            System.out.println("  " + names(signer.getSignerCertPath()) + ", stamped by "
                    + (signer.getTimestamp() == null ? "nobody" : names(signer.getTimestamp().getSignerCertPath())));
        }
        JarURLConnection connection = (JarURLConnection) type.getResource(type.getSimpleName() + ".class").openConnection();
        try (InputStream in = connection.getInputStream()) {
            in.readAllBytes();
        }
        JarEntry entry = connection.getJarEntry();
        System.out.println("  as the entry's signers: " + Arrays.equals(source.getCodeSigners(), entry.getCodeSigners()));
        System.out.println("  as the connection's certificates: " + Arrays.equals(type.getSigners(), connection.getCertificates()));
        System.out.println("  " + type.getSigners().length + " in a " + type.getSigners().getClass().getSimpleName());
    }

    public static void main(String[] args) throws Exception {
        show(lib.Part.class);
        show(late.Added.class);
        lib.Part.class.getSigners()[0] = null;
        System.out.println("a copy each time: " + (lib.Part.class.getSigners()[0] != null));
        System.out.println("one domain: " + (lib.Part.class.getProtectionDomain() == lib.Part.class.getProtectionDomain()));
        System.out.println("array: " + Arrays.toString(lib.Part[].class.getSigners()));
    }
}
