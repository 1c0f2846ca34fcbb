import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.hash.Hashing;
import com.google.gson.Gson;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.binary.Base32;
import org.apache.commons.codec.binary.Base64;
import org.apache.commons.codec.binary.Hex;

/** Real library code, for any engine: Workloads ROUNDS [NAME...] prints `name TAB best nanoseconds TAB checksum`. */
public final class Workloads {
    private static final Random RANDOM = new Random(1);
    private static final byte[] DATA = new byte[1 << 16];
    private static final List<String> WORDS = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        RANDOM.nextBytes(DATA);
        for (int i = 0; i < 5000; i++) {
            WORDS.add(Integer.toString(RANDOM.nextInt(2000) * 7919, 36) + (i % 50 == 0 ? "@example.org" : ""));
        }
        List<String> chosen = Arrays.asList(args).subList(1, args.length);
        for (Map.Entry<String, Callable<Object>> workload : workloads().entrySet()) {
            if (!chosen.isEmpty() && !chosen.contains(workload.getKey())) {
                continue;
            }
            long best = Long.MAX_VALUE;
            Object result = null;
            for (int round = Integer.parseInt(args[0]); round > 0; round--) {
                long start = System.nanoTime();
                result = workload.getValue().call();
                best = Math.min(best, System.nanoTime() - start);
            }
            System.out.println(workload.getKey() + "\t" + best + "\t" + result.hashCode());
        }
    }

    private static Map<String, Callable<Object>> workloads() {
        String text = String.join(" ", WORDS);
        List<Map<String, Object>> records = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            records.add(new TreeMap<>(Map.of("id", i, "name", WORDS.get(i), "tags", WORDS.subList(i, i + 5), "ok", i % 2 == 0)));
        }
        ObjectMapper jackson = new ObjectMapper();
        Gson gson = new Gson();
        Pattern address = Pattern.compile("\\b([a-z0-9]+)@(\\w+)\\.(org|com)\\b");
        BigInteger large = new BigInteger(1024, RANDOM).setBit(0);

        Map<String, Callable<Object>> all = new LinkedHashMap<>();
        all.put("base64", () -> Arrays.hashCode(Base64.decodeBase64(Base64.encodeBase64String(DATA))));
        all.put("base32-hex", () -> new Base32().encodeAsString(DATA).length() + Hex.decodeHex(Hex.encodeHex(DATA)).length);
        all.put("utf-8", () -> new String((text + "é🙂").repeat(4).getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length());
        all.put("sha-256", () -> Arrays.hashCode(MessageDigest.getInstance("SHA-256").digest(DATA)));
        all.put("md5", () -> Arrays.hashCode(MessageDigest.getInstance("MD5").digest(DATA)));
        all.put("murmur3", () -> Hashing.murmur3_128().hashBytes(DATA).asLong());
        all.put("jackson", () -> jackson.readTree(jackson.writeValueAsString(records)).size());
        all.put("gson", () -> gson.fromJson(gson.toJson(records), List.class).size());
        all.put("regex", () -> {
            int length = 0;
            for (Matcher matcher = address.matcher(text); matcher.find(); ) {
                length += matcher.group(1).length();
            }
            return length;
        });
        all.put("hash-maps", () -> {
            Map<String, Integer> plain = new HashMap<>();
            Map<String, Integer> shared = new ConcurrentHashMap<>();
            for (String word : WORDS) {
                plain.merge(word, 1, Integer::sum);
                shared.merge(word, 1, Integer::sum);
            }
            return plain.size() + shared.size() + HashMultiset.create(WORDS).elementSet().size();
        });
        all.put("sorting", () -> {
            List<String> sorted = new ArrayList<>(WORDS);
            Collections.sort(sorted);
            return new TreeSet<>(WORDS).headSet(sorted.get(100)).size();
        });
        all.put("streams", () -> WORDS.stream().filter(word -> word.length() > 3).map(String::toUpperCase)
                .collect(Collectors.groupingBy(word -> word.charAt(0), Collectors.counting())));
        all.put("big-power", () -> BigInteger.valueOf(65537).modPow(large, large));
        all.put("big-decimal", () -> new BigInteger(large.pow(12).toString()).gcd(large.add(BigInteger.TWO)));
        return all;
    }
}
