import java.lang.module.*;
import java.nio.file.Path;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        ModuleLayer boot = ModuleLayer.boot();
        Configuration configuration =
                boot.configuration().resolveAndBind(ModuleFinder.of(Path.of("modules")), ModuleFinder.of(), Set.of("api"));
        ModuleLayer.Controller controller =
                ModuleLayer.defineModulesWithManyLoaders(configuration, List.of(boot), Main.class.getClassLoader());
        ModuleLayer layer = controller.layer();
        System.out.println(layer.findLoader("api").loadClass("shop.Tax").getMethod("first").invoke(null));

        Class<?> vat = layer.findLoader("impl").loadClass("shop.impl.Vat");
        System.out.println(vat.getModule() + " " + vat.getModule().canRead(Object.class.getModule()));
        try {
            vat.getConstructor().newInstance();
        } catch (IllegalAccessException e) {
            System.out.println("not exported");
        }
        controller.addExports(vat.getModule(), "shop.impl", Main.class.getModule());
        System.out.println(vat.getMethod("percent").invoke(vat.getConstructor().newInstance()));
    }
}
