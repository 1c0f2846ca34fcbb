package api;

public interface Service {
    String name();

    static void fail() { throw new IllegalStateException(); }

    static String word() { return java.util.ResourceBundle.getBundle("api.inner.words").getString("word"); }

    static java.io.InputStream secret() { return Service.class.getResourceAsStream("inner/secret.txt"); }
}
