package grade;

import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;

/** Runs the tests of JUnit 3 or 4, one at a time. */
final class GradeJUnit4 implements GradeTests.Framework {
    @Override
    public void run(Class<?> tests, List<String> done) {
        Request all = Request.aClass(tests);
        run(all, all.getRunner().getDescription(), done);
    }

    private static void run(Request all, Description test, List<String> done) {
        for (Description child : test.getChildren()) {
            run(all, child, done);
        }
        String name = test.getMethodName();
        if (name == null || !test.isTest() || done.contains(name)) {
            return;
        }
        GradeTests.report("start", name, "");
        Result result = new JUnitCore().run(all.filterWith(Filter.matchMethodDescription(test)));
        if (!result.wasSuccessful()) {
            GradeTests.reportFailure(name, result.getFailures().get(0).getException());
        } else {
            boolean isSkipped = result.getRunCount() == 0 || result.getAssumptionFailureCount() > 0;
            GradeTests.report(isSkipped ? "skip" : "pass", name, "");
        }
    }
}
