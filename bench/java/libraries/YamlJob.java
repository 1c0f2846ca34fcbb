import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/** Reads a configuration with SnakeYAML, changes it and writes it. */
public class YamlJob {
    public static String answer() throws Exception {
        Yaml yaml = new Yaml();
        Map<String, Object> settings = yaml.load("name: shop\nports: [80, 443]\nlimits:\n  load: 0.75\n  strict: true\n");
        settings.put("replicas", 3);
        return yaml.dump(settings);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(answer());
    }
}
