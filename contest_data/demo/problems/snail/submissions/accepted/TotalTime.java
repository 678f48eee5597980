import java.util.Scanner;

public class TotalTime {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int stretches = in.nextInt();
        double centimetres = 0, hours = 0;
        for (int i = 0; i < stretches; i++) {
            double length = in.nextInt();
            double speed = in.nextInt();
            centimetres += length;
            hours += length / speed;
        }
        System.out.println(centimetres / hours);
    }
}
