import jakarta.servlet.http.*;
import java.io.IOException;

public class Counter extends HttpServlet {
    static int requests;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().print(request.getMethod() + " " + ++requests + " of " + request.getParameter("who") + " in "
                + getClass().getClassLoader().getClass().getSimpleName());
    }

    @Override
    public void destroy() { System.out.println("destroyed after " + requests); }
}
