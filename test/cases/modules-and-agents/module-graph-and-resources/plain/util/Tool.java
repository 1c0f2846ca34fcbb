package util;

public class Tool implements Runnable {
    public void run() { System.out.println("run by " + getClass().getModule()); }
}
