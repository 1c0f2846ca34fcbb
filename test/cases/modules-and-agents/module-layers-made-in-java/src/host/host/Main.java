package host;

import host.api.Task;
import java.lang.module.*;
import java.nio.file.Path;
import java.util.*;

/** Java code makes layers on top of a boot layer that has modules of the module path. */
public class Main {
    public static String name() { return "exported later"; }

    public static void main(String[] args) {
        ModuleLayer boot = ModuleLayer.boot();
        Configuration plugins = boot.configuration().resolveAndBind(ModuleFinder.of(Path.of("plugins")), ModuleFinder.of(), Set.of());
        ClassLoader parent = ClassLoader.getPlatformClassLoader();
        for (ModuleLayer layer : List.of(boot.defineModulesWithOneLoader(plugins, parent), boot.defineModulesWithManyLoaders(plugins, parent))) {
            Task task = ServiceLoader.load(layer, Task.class).findFirst().get();
            Module module = task.getClass().getModule();
            System.out.println(task.run() + "; " + module.canRead(Main.class.getModule()) + " " + Main.class.getModule().canRead(module));
        }
        ModuleLayer layer = boot.defineModulesWithOneLoader(plugins, parent);
        Main.class.getModule().addExports("host", layer.findModule("plugin").get());
        System.out.println(ServiceLoader.load(Task.class, layer.findLoader("helper")).findFirst().get().run());
        System.out.println(ServiceLoader.load(Task.class).findFirst());
    }
}
