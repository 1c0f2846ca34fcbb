import java.security.*;
import java.util.PropertyPermission;

// With no security manager, AccessController still asks the policy about the code on the stack.
public class Main {
    static Object check(Permission permission) {
        try {
            AccessController.checkPermission(permission);
            System.out.println("granted " + permission);
        } catch (AccessControlException denied) {
            System.out.println(denied.getMessage() + " " + (denied.getPermission() == permission));
        }
        return null;
    }

    public static void main(String[] arguments) {
        check(new RuntimePermission("acme"));
        check(new AllPermission());
        check(new RuntimePermission("exitVM.0"));
        check(new PropertyPermission("java.version", "read"));
        check(new PropertyPermission("java.version", "write"));
        AccessController.doPrivileged((PrivilegedAction<Object>) () -> check(new RuntimePermission("privileged")));
    }
}
