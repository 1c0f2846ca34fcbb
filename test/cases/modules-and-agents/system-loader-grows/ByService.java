public class ByService implements Runnable { public void run() {} }
