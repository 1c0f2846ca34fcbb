public class Main {
    public static void main(String[] args) {
        Class<?>[] classes = {a.On.class, a.Off.class, a.b.Inner.class, a.b.Named.class, Main.class, String.class};
        for (Class<?> type : classes) System.out.println(type.getName() + " " + type.desiredAssertionStatus());
        try {
            assert args.length > 0 : "no arguments";
        } catch (AssertionError e) {
            System.out.println(e.getMessage());
        }
        Main.class.getClassLoader().setClassAssertionStatus("a.b.Inner", true);
        for (Class<?> type : classes) System.out.println(type.getName() + " " + type.desiredAssertionStatus());
    }
}
