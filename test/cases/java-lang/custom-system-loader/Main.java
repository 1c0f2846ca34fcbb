public class Main {
    public static class Custom extends ClassLoader {
        public Custom(ClassLoader parent) {
            super(parent);
        }
    }

    public static void main(String[] args) {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        System.out.println(system.getClass() + " below " + system.getParent().getName());
        System.out.println(Thread.currentThread().getContextClassLoader() == system);
    }
}
