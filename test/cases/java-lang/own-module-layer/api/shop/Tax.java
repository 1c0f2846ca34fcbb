package shop;

public interface Tax {
    int percent();

    static int first() {
        return java.util.ServiceLoader.load(Tax.class.getModule().getLayer(), Tax.class).findFirst().get().percent();
    }
}
