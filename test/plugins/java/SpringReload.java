import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.*;
import org.springframework.context.annotation.*;

/** Starts an annotation context with a proxy, and never closes it. */
public class SpringReload {
    private static AnnotationConfigApplicationContext context;

    public interface Prices {
        int of(int amount);
    }

    public static class Shop {
        @Autowired
        Prices prices;
        private int discount;

        @Value("#{2 - 1}")
        public void setDiscount(int discount) {
            this.discount = discount;
        }
    }

    public static class Beans {
        @Bean
        public Prices prices() {
            ProxyFactory factory = new ProxyFactory((Prices) amount -> amount);
            factory.addAdvice((MethodInterceptor) call -> (Integer) call.proceed() + 1);
            return (Prices) factory.getProxy();
        }
    }

    public static int work(int round, String folder) {
        context = new AnnotationConfigApplicationContext(Beans.class, Shop.class);
        Shop shop = context.getBean(Shop.class);
        return shop.prices.of(round) - shop.discount;
    }
}
