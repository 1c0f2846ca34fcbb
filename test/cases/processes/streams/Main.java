import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Pipes, redirections, pipelines and inherited streams. */
public class Main {
    static ProcessBuilder both() { return new ProcessBuilder("sh", "-c", "echo out; echo err >&2"); }

    static String outputOf(Process child) throws Exception {
        return child.inputReader().lines().toList() + " " + child.errorReader().lines().toList() + " " + child.waitFor();
    }

    public static void main(String[] args) throws Exception {
        System.out.println("apart: " + outputOf(both().start()));
        System.out.println("merged: " + outputOf(both().redirectErrorStream(true).start()));
        System.out.println("discarded: " + outputOf(both().redirectOutput(Redirect.DISCARD).start()));
        System.out.println("inherited: " + outputOf(both().redirectErrorStream(true).inheritIO().start()));
        System.out.println("inherited input: " + outputOf(new ProcessBuilder("cat").inheritIO().start()));

        Path file = Files.createTempFile("streams", null);
        both().redirectOutput(file.toFile()).start().waitFor();
        both().redirectError(Redirect.appendTo(file.toFile())).start().waitFor();
        System.out.println("file: " + outputOf(new ProcessBuilder("cat").redirectInput(file.toFile()).start()));
        Files.delete(file);
        try {
            new ProcessBuilder("cat").redirectInput(file.toFile()).start();
        } catch (IOException e) {
            System.out.println("no file: " + e.getCause().getClass().getName());
        }

        List<Process> stages = ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder("sh", "-c", "sleep 0.1; seq 100000"), new ProcessBuilder("grep", "7"),
                new ProcessBuilder("wc", "-l")));
        for (int stage = 2; stage >= 0; stage--) System.out.println("stage: " + outputOf(stages.get(stage)));
        stages = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("yes"), new ProcessBuilder("head", "-n1")));
        System.out.println("cut short: " + outputOf(stages.get(1)) + " " + (stages.get(0).waitFor() != 0));

        Process cat = new ProcessBuilder("cat").start();
        Thread writer = new Thread(() -> {
            try (OutputStream in = cat.getOutputStream()) {
                in.write(new byte[1 << 20]);
            } catch (IOException e) {
                System.out.println(e);
            }
        });
        writer.start();
        System.out.println("more than a pipe holds: " + cat.getInputStream().readAllBytes().length);

        Process ended = both().start();
        ended.waitFor();
        System.out.println("after the end: " + ended.getInputStream().available() + " " + outputOf(ended));

        Process deaf = new ProcessBuilder("sh", "-c", "exec <&-; echo closed; exec sleep 60").start();
        System.out.println(deaf.inputReader().readLine());
        try {
            deaf.getOutputStream().write(new byte[10_000]);
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
        deaf.toHandle().destroy();
        System.out.println("end of output: " + deaf.getInputStream().read());
    }
}
