import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finding a program, and what it starts with: arguments, environment, folder, descriptors and signals. */
public class Main {
    static Path folder;

    static void show(String label, ProcessBuilder builder) throws Exception {
        String result;
        try {
            Process child = builder.redirectErrorStream(true).start();
            result = new String(child.getInputStream().readAllBytes()).trim() + " -> " + child.waitFor();
        } catch (IOException e) {
            // The JDKs word the error number differently.
            result = e.getMessage().replaceAll("(Exec failed, )?error[=:] ?(\\d+),? \\(?([^)]*)\\)? ?$", "$2 $3");
        }
        System.out.println(label + ": " + result.replace(folder.toString(), "FOLDER").replace('\n', '|'));
    }

    static ProcessBuilder shell(String script) { return new ProcessBuilder("sh", "-c", script); }

    static ProcessBuilder inFolder(String... command) { return new ProcessBuilder(command).directory(folder.toFile()); }

    public static void main(String[] args) throws Exception {
        folder = Files.createTempDirectory("launching").toRealPath();
        Files.writeString(folder.resolve("greeting"), "#!/bin/sh\necho $0 $1\n").toFile().setExecutable(true);
        Files.writeString(folder.resolve("bare"), "echo bare $0 $1\n").toFile().setExecutable(true);
        Files.writeString(folder.resolve("orphan"), "#!/no/such/interpreter\n").toFile().setExecutable(true);
        Files.writeString(folder.resolve("data"), "text");
        Files.createSymbolicLink(folder.resolve("link"), Path.of("greeting"));

        show("arguments", new ProcessBuilder("printf", "[%s]", "", "a b", "*", "$HOME", ""));
        show("status", shell("exit 255"));
        show("signal", shell("kill -KILL $$"));
        show("folder", inFolder("pwd"));
        show("relative", inFolder("./greeting", "one"));
        show("link", inFolder("./link"));
        show("no #!", inFolder("./bare", "two"));
        show("no interpreter", inFolder("./orphan"));
        show("not executable", inFolder("./data"));
        show("a folder", new ProcessBuilder(folder.toString()));
        show("not on the path", inFolder("greeting"));
        show("no name", new ProcessBuilder(""));
        show("NUL", new ProcessBuilder("echo", "a\0b"));
        show("too long", new ProcessBuilder("true", "x".repeat(200_000)));
        try {
            new ProcessBuilder("true").directory(new File("/no/such/folder")).start();
        } catch (IOException e) {
            System.out.println("no folder: " + e.getMessage().contains("No such file"));
        }

        ProcessBuilder bare = new ProcessBuilder("env");
        bare.environment().clear();
        show("no variables", bare);
        bare.environment().put("PATH", "/nowhere=x");
        show("the parent's PATH counts", bare);
        Process inheriting = Runtime.getRuntime().exec(new String[] {"printenv", "PATH"});
        System.out.println("inherited: " + inheriting.inputReader().readLine().equals(System.getenv("PATH")));
        Process given = Runtime.getRuntime().exec(new String[] {"env"}, new String[] {"A=1"}, folder.toFile());
        System.out.println("given: " + given.inputReader().lines().toList());

        try (var open = Files.newInputStream(folder.resolve("data"))) {
            show("descriptors", shell("ls /proc/$$/fd; :"));
        }
        show("broken pipe", shell("yes | head -n 1"));

        try (var files = Files.list(folder)) {
            for (Path file : files.toList()) Files.delete(file);
        }
        Files.delete(folder);
    }
}
