import java.nio.file.spi.FileSystemProvider;
import java.util.*;

/** The Module objects that a program has seen early are the ones in the boot layer. */
public class Main {
    public static void main(String[] args) throws Exception {
        Module base = String.class.getModule();
        Module sql = java.sql.Date.class.getModule();
        Module own = Main.class.getModule();
        System.out.println(base + " " + sql + " " + sql.getClassLoader().getName() + " " + own.isNamed());
        System.out.println(base.isExported("java.lang") + " " + base.isOpen("java.lang", own) + " "
                + base.isExported("jdk.internal.misc") + " " + base.isExported("no.such") + " "
                + base.isExported("jdk.internal.reflect", sql));
        System.out.println(sql.canRead(base) + " " + base.canRead(sql) + " " + sql.canRead(own) + " " + own.canRead(sql));
        System.out.println(sql.canUse(java.sql.Driver.class) + " " + (int.class.getModule() == base));
        System.out.println(base.getResourceAsStream("java/lang/Object.class").read() + " "
                + Object.class.getResource("Object.class"));
        System.out.println(Class.forName(sql, "java.sql.Time") + " " + Class.forName(sql, "java.util.List"));
        System.out.println(java.sql.Date.class.getProtectionDomain().getCodeSource().getLocation());
        System.out.println(String.class.getPackage() + " " + java.sql.Date.class.getPackage().isSealed());

        ModuleLayer layer = ModuleLayer.boot();
        System.out.println((layer.findModule("java.sql").get() == sql) + " " + (base.getLayer() == layer));
        System.out.println(sql.getDescriptor().uses() + " " + new TreeSet<>(sql.getPackages()));
        System.out.println(layer.findLoader("jdk.compiler") == ClassLoader.getSystemClassLoader());
        System.out.println(sql.canUse(Runnable.class) + " " + layer.parents().equals(List.of(ModuleLayer.empty())));

        System.out.println(ServiceLoader.load(FileSystemProvider.class).stream()
                .map(provider -> provider.type().getModule().getName()).sorted().toList());
        System.out.println(java.util.spi.ToolProvider.findFirst("javap").get().getClass().getModule());
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234.5));
    }
}
