import java.security.*;
import java.util.concurrent.*;
import javax.security.auth.Subject;
import javax.security.auth.x500.X500Principal;

// Code inside Subject.doAs learns whom it runs as, and so does a thread that it starts.
public class Main {
    static Subject named(String name) {
        Subject subject = new Subject();
        subject.getPrincipals().add(new X500Principal("CN=" + name));
        return subject;
    }

    static Object show(String where) {
        Subject subject = Subject.getSubject(AccessController.getContext());
        System.out.println(where + ": " + (subject == null ? "nobody" : subject.getPrincipals().iterator().next()));
        return null;
    }

    static PrivilegedAction<Object> showing(String where) { return () -> show(where); }

    public static void main(String[] args) throws Exception {
        show("before");
        AccessControlContext saved = Subject.doAs(named("ann"), (PrivilegedExceptionAction<AccessControlContext>) () -> {
            show("inside");
            Subject.doAs(named("bob"), showing("nested"));
            Subject.doAs(null, showing("nested without a subject"));
            AccessController.doPrivileged(showing("privileged"));
            AccessController.doPrivilegedWithCombiner(showing("privileged with the combiner"));
            try {
                Subject.doAs(named("eve"), (PrivilegedAction<Object>) () -> { throw new IllegalStateException(); });
            } catch (IllegalStateException e) {
                show("after a failure");
            }
            Thread thread = new Thread(() -> show("new thread"));
            thread.start();
            thread.join();
            return AccessController.getContext();
        });
        show("after");
        AccessController.doPrivileged(showing("saved context"), saved);
        Subject.doAsPrivileged(named("cy"), showing("doAsPrivileged"), null);
    }
}
