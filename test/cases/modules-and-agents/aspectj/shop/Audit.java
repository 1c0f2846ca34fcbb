package shop;

import java.util.Arrays;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.AfterThrowing;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;

@Aspect
public class Audit {
    @Before("set(int shop.Main.total) && args(total)")
    public void beforeChange(JoinPoint point, int total) { System.out.println(point + " to " + total + " at " + point.getSourceLocation()); }

    @Around("execution(int shop.Main.add(..))")
    public Object doubled(ProceedingJoinPoint point) throws Throwable {
        System.out.println(point.getSignature() + " with " + Arrays.toString(point.getArgs()));
        return 2 * (Integer) point.proceed();
    }

    @AfterThrowing(pointcut = "call(* shop.Main.add(..))", throwing = "error")
    public void failed(RuntimeException error) { System.out.println("failed with " + error.getClass().getSimpleName()); }
}
