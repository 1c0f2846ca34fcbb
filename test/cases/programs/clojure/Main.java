// Clojure compiles each expression to classes, and defines them through loaders of its own.
import clojure.java.api.Clojure;
import clojure.lang.IFn;

public class Main {
    public static void main(String[] args) {
        IFn load = Clojure.var("clojure.core", "load-string"), print = Clojure.var("clojure.core", "pr-str");
        String[] expressions = {
            "(reduce + (map #(* % %) (filter odd? (range 100))))",
            "(into (sorted-map) (frequencies (re-seq #\"\\w+\" \"to be or not to be\")))",
            "(defprotocol Area (area [s])) (defrecord Square [side] Area (area [_] (* side side))) (area (->Square 3/2))",
            "(let [text (fn [x] (.toUpperCase x))] (text \"by reflection\"))",
            "(try (apply * (range 1 30)) (catch ArithmeticException e (apply *' (range 1 30))))",
        };
        for (String expression : expressions) System.out.println(print.invoke(load.invoke(expression)));
    }
}
