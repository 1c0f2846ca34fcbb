import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.concurrent.Phaser;

// An agent sees the JDK's classes that are loaded after it has started.
public class Main {
    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                if (!name.equals("java/util/concurrent/Phaser") && !name.equals("java/sql/Types")) return null;
                System.out.println(name + " in " + module.getName() + " of " + (loader == null ? null : loader.getName()));
                return new String(file, StandardCharsets.ISO_8859_1).replace("Illegal number", "Unusual number").getBytes(StandardCharsets.ISO_8859_1);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        try {
            new Phaser(-1);
        } catch (IllegalArgumentException refusal) {
            System.out.println(refusal.getMessage());
        }
        Module sql = Class.forName("java.sql.Types").getModule();
        System.out.println("reads the agent: " + sql.canRead(Main.class.getModule()));
    }
}
