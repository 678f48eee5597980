// Wrong: it searches as if she stayed where she was.
#include <iostream>
#include <string>

int main()
{
    int low = 1, high;
    std::cin >> high;
    std::string side;
    while (low <= high && side != "here") {
        int hill = (low + high) / 2;
        std::cout << hill << std::endl;
        std::cin >> side;
        if (side == "left")
            high = hill - 1;
        else
            low = hill + 1;
    }
}
