package plugin;

public class Job implements host.api.Task {
    public String run() {
        String answer = "one loader: " + (helper.Help.class.getClassLoader() == getClass().getClassLoader());
        try {
            return answer + ", " + host.Main.name();
        } catch (IllegalAccessError e) {
            return answer + ", a qualified export does not reach a later layer";
        }
    }
}
