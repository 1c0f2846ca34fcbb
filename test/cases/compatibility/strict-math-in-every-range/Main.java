import java.util.*;
import java.util.function.DoubleUnaryOperator;

// Each function has many branches. The arguments are of every size, and crowd around the places where a branch begins.
public class Main {
    static final double[] SPECIAL = {0, Double.MIN_VALUE, Double.MIN_NORMAL, 0.5, 1, 2, 22, 1e22, Math.PI, Double.MAX_VALUE,
        0x1.62e42fefa39efp9, 0x1.633ce8fb9f87dp9, 0x1.633ce8fb9f87ep9, Double.POSITIVE_INFINITY, Double.NaN,
        // The double that is nearest to a multiple of a quarter turn.
        0x1.6ac5b262ca1ffp849};
    static final double[] BORDERS = {0x1p-57, 0x1p-55, 0x1p-54, 0x1p-29, 0x1p-28, 0x1p-27, 1 - Math.sqrt(0.5), 0.3, 0.34657359,
        Math.sqrt(2) - 1, 0.4375, 0.5, 0.67433547, 0.6875, Math.sqrt(0.5), 0.78125, Math.PI / 4, 0.975, 1, 1.03972077, 1.1875, 1.38,
        Math.sqrt(2), 1.42, Math.PI / 2, 2, 0.75 * Math.PI, 2.4375, 3, 22, 38.8162421, 709.78271, 710.47586, 0x1p19 * Math.PI,
        0x1p53, 0x1p66};

    static double argument(Random random) {
        double size = switch (random.nextInt(7)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> random.nextDouble();
            case 2 -> Math.scalb(random.nextDouble(), random.nextInt(24) - 12);
            case 3 -> Math.scalb(random.nextDouble(), random.nextInt(140) - 60);
            case 4 -> near(random, Math.PI / 2 * (1 + (random.nextLong() >>> 14 + random.nextInt(50))));
            case 5 -> near(random, BORDERS[random.nextInt(BORDERS.length)]);
            default -> random.nextInt(8) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : 750 * random.nextDouble();
        };
        return random.nextBoolean() ? size : -size;
    }

    static double near(Random random, double value) {
        return Double.longBitsToDouble(Double.doubleToLongBits(value) + (random.nextLong() >> 28 + random.nextInt(36)));
    }

    static void show(String name, double[] arguments, DoubleUnaryOperator function) {
        long hash = 0;
        for (double argument : arguments) hash = Long.rotateLeft(hash, 7) * 31 + Double.doubleToLongBits(function.applyAsDouble(argument));
        System.out.println(name + " " + Long.toHexString(hash));
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        double[] arguments = new double[Integer.getInteger("count", 20_000)];
        Arrays.setAll(arguments, index -> argument(random));
        show("sin", arguments, StrictMath::sin);
        show("cos", arguments, StrictMath::cos);
        show("tan", arguments, StrictMath::tan);
        show("asin", arguments, Math::asin);
        show("acos", arguments, Math::acos);
        show("atan", arguments, Math::atan);
        show("atan2", arguments, y -> Math.atan2(y, arguments[random.nextInt(arguments.length)]));
        show("log", arguments, StrictMath::log);
        show("log10", arguments, StrictMath::log10);
        show("log1p", arguments, Math::log1p);
        show("expm1", arguments, Math::expm1);
        show("sinh", arguments, Math::sinh);
        show("cosh", arguments, Math::cosh);
        show("tanh", arguments, StrictMath::tanh);
        show("sqrt", arguments, StrictMath::sqrt);
        show("tiny remainder", arguments, x -> Math.IEEEremainder(x, Double.MIN_VALUE));
        show("remainder", arguments, x -> Math.IEEEremainder(x, arguments[random.nextInt(arguments.length)]));
    }
}
