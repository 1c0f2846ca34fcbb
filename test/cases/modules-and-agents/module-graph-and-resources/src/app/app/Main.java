package app;

import api.Service;
import java.io.InputStream;
import java.lang.module.*;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.Callable;

/** What a program can see of the boot layer: who reads whom, descriptors, resources, services and stack traces. */
public class Main {
    static void show(String what, Callable<Object> question) {
        Object answer;
        try {
            answer = question.call();
            if (answer instanceof InputStream in) answer = new String(in.readAllBytes()).trim();
        } catch (Throwable e) {
            answer = e.getClass().getName();
        }
        System.out.println(what + ": " + String.valueOf(answer).replace(Path.of("").toAbsolutePath().toString(), "/..."));
    }

    static Object sorted(Collection<?> items) { return items.stream().map(Object::toString).sorted().toList(); }

    static Object hidden(String type) throws Exception {
        var field = Class.forName(type).getDeclaredField("hidden");
        field.setAccessible(true);
        return field.get(null);
    }

    public static void main(String[] args) throws Exception {
        Module app = Main.class.getModule(), api = Service.class.getModule(), kit = util.Tool.class.getModule();
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        for (String key : List.of("jdk.module.path", "jdk.module.main", "jdk.module.main.class", "java.class.path",
                                  "sun.java.command")) show(key, () -> System.getProperty(key));
        show("multi-release", base.Value::get);
        show("static", () -> new optional.Extra());
        show("reads", () -> List.of(app.canRead(base.Value.class.getModule()), api.canRead(app), kit.canRead(app),
                                    kit.canRead(loader.getUnnamedModule()), app.canRead(loader.getUnnamedModule())));
        show("exports", () -> List.of(api.isExported("api"), api.isExported("api.friend"), api.isExported("api.open"),
                                      api.isOpen("api.friend", app), api.isOpen("api.friend", kit), kit.isOpen("util")));
        for (String type : List.of("friend.Friend", "inner.Inner", "open.Open")) show(type, () -> hidden("api." + type));
        show("frames", () -> {
            try { Service.fail(); } catch (IllegalStateException e) { return e.getStackTrace()[0]; }
            return null;
        });
        show("services", () -> ServiceLoader.load(Service.class).stream().map(it -> it.get().name()).toList());
        ServiceLoader.load(Runnable.class).forEach(Runnable::run);
        show("not used", () -> ServiceLoader.load(Comparable.class));

        for (String path : List.of("top.txt", "api/inner/secret.txt", "api/open/public.txt", "api/friend/shared.txt",
                                   "data/loose.txt", "app/own.txt", "api/inner/Inner.class", "api/inner", "api/inner/")) {
            show(path, () -> loader.getResource(path) + " " + (api.getResourceAsStream(path) != null));
        }
        show("own resource", () -> Main.class.getResource("own.txt"));
        show("own stream", Service::secret);
        show("through its URL", () -> loader.getResource("top.txt").openStream());
        show("bundle", Service::word);
        for (Class<?> type : List.of(Main.class, Service.class, util.Tool.class)) {
            show("code source", () -> type.getProtectionDomain().getCodeSource().getLocation() + " " + type.getPackage().isSealed());
        }

        ModuleLayer boot = ModuleLayer.boot();
        show("not the JDK's", () -> sorted(boot.modules().stream().filter(it -> !it.getName().matches("(java|jdk)\\..*")).toList()));
        show("java.se", () -> boot.findModule("java.se"));
        for (String name : List.of("api", "impl", "base", "my.util.kit", "chosen.name")) {
            ResolvedModule resolved = boot.configuration().findModule(name).get();
            ModuleDescriptor it = resolved.reference().descriptor();
            show(name, () -> List.of(it.toNameAndVersion(), it.modifiers(), sorted(it.packages()), sorted(it.exports()),
                                     it.provides(), it.mainClass(), resolved.reference().location().get(),
                                     it == boot.findModule(name).get().getDescriptor()));
        }
        show("app reads", () -> sorted(boot.configuration().findModule("app").get().reads().stream().map(ResolvedModule::name).toList()));
        for (String name : List.of("api", "app", "base")) {
            try (ModuleReader reader = boot.configuration().findModule(name).get().reference().open()) {
                show("files", () -> sorted(reader.list().filter(it -> !it.startsWith("META-INF/")).toList()));
                show("find", () -> reader.find("module-info.class") + " " + reader.find("absent"));
                show("read", () -> reader.read("api/inner/secret.txt").map(it -> it.remaining()));
                reader.close();
                if (!name.equals("app")) show("closed", () -> reader.find("top.txt"));
            }
        }
        show("annotation", () -> api.getAnnotation(Deprecated.class).since());
        show("forName", () -> Class.forName(api, "api.inner.Inner") + " " + Class.forName(app, "api.inner.Inner"));
        show("proxy", () -> ((Service) Proxy.newProxyInstance(loader, new Class<?>[] {Service.class}, (p, m, a) -> "proxied")).name());
        show("addExports", () -> app.addExports("app", api).isExported("app", api) + " " + app.isExported("app", kit));
        show("addExports of another", () -> api.addExports("api.inner", app));
        show("addUses", () -> ServiceLoader.load(app.addUses(Comparable.class).getLayer(), Comparable.class).findFirst());
    }
}
