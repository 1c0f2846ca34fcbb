import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Waiting for processes, ending them, and what ProcessHandle tells. */
public class Main {
    static Process startReady(String script) throws Exception {
        Process child = new ProcessBuilder("sh", "-c", script).start();
        child.inputReader().readLine();
        return child;
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(new ProcessBuilder("sleep", "60").start().pid());
            return;
        }
        ProcessHandle self = ProcessHandle.current();
        Process child = startReady("echo; read line");
        ProcessHandle handle = child.toHandle();
        System.out.println("alive: " + child.isAlive() + " " + handle.isAlive() + " " + child.waitFor(20, TimeUnit.MILLISECONDS));
        System.out.println("family: " + handle.parent().get().equals(self) + " " + self.children().toList().contains(handle)
                + " " + self.parent().isPresent() + " " + ProcessHandle.of(child.pid()).get().equals(handle));
        System.out.println("all: " + ProcessHandle.allProcesses().toList().containsAll(Arrays.asList(self, handle, self.parent().get())));
        ProcessHandle.Info info = child.info();
        System.out.println("info: " + info.command().get().endsWith("sh") + " " + Arrays.toString(info.arguments().get()) + " "
                + info.user().equals(self.info().user()) + " " + info.totalCpuDuration().isPresent() + " "
                + (Duration.between(info.startInstant().get(), Instant.now()).abs().toMinutes() < 5));
        try {
            child.exitValue();
        } catch (IllegalThreadStateException e) {
            System.out.println(e.getMessage());
        }
        Thread.currentThread().interrupt();
        try {
            child.waitFor();
        } catch (InterruptedException e) {
            System.out.println("interrupted");
        }
        System.out.println("destroyed: " + handle.destroy() + " " + child.waitFor() + " " + handle.onExit().get().isAlive());
        System.out.println("gone: " + handle.destroy() + " " + handle.info().command() + " " + handle.parent() + " "
                + ProcessHandle.of(child.pid()) + " " + ProcessHandle.of(Integer.MAX_VALUE));

        Process stubborn = startReady("trap '' TERM; echo; read line");
        stubborn.toHandle().destroy();
        System.out.println("stubborn: " + stubborn.waitFor(50, TimeUnit.MILLISECONDS) + " " + stubborn.destroyForcibly().waitFor());

        Process parent = startReady("sh -c 'echo; exec sleep 60'; exit $?");
        ProcessHandle grandchild = parent.children().findAny().get();
        System.out.println("descendants: " + self.children().count() + " " + self.descendants().count());
        var end = grandchild.onExit();
        System.out.println("grandchild: " + grandchild.destroyForcibly() + " " + end.get().equals(grandchild) + " " + parent.waitFor());

        Process[] many = new Process[20];
        for (int index = 0; index < many.length; index++) many[index] = new ProcessBuilder("sh", "-c", "exit " + index).start();
        for (Process each : many) System.out.print(each.onExit().get().exitValue() + " ");
        System.out.println(self.children().count());

        List<String> again = new ArrayList<>(List.of(self.info().arguments().get()));
        again.add(0, self.info().command().get());
        again.add("leave a child");
        Process program = new ProcessBuilder(again).start();
        ProcessHandle orphan = ProcessHandle.of(Long.parseLong(program.inputReader().readLine())).get();
        System.out.println("outlives its program: " + program.waitFor() + " " + orphan.info().arguments().get()[0] + " " + orphan.destroy());
        try {
            self.destroy();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
