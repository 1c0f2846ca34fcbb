package acme;

import java.io.IOException;

public class Archiver {
    public static String run(String program) throws InterruptedException {
        try {
            return "status " + new ProcessBuilder(program, "--version").start().waitFor();
        } catch (IOException e) {
            return e.getMessage();
        }
    }
}
