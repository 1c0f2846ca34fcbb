package tool;

/** An automatic module's main class comes from its manifest, whose versions its packages do not get. */
public class Main {
    public static void main(String[] args) {
        System.out.println(new Throwable().getStackTrace()[0] + " " + String.join(" ", args));
        System.out.println(Main.class.getModule().getDescriptor().mainClass().get() + " " + java.sql.Date.class.getModule());
        System.out.println(Main.class.getPackage().getImplementationVersion());
        System.exit(3);
    }
}
