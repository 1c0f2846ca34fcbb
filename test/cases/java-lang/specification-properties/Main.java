// Libraries read these to learn which specifications the platform follows.
public class Main {
    public static void main(String[] args) {
        System.out.println(System.getProperty("java.specification.name"));
        System.out.println(System.getProperty("java.vm.specification.name"));
    }
}
