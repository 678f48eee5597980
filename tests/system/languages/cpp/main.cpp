#include <cstdio>
#include <stdexcept>
#include <thread>
#include <vector>

int answer();

std::vector<std::vector<char>> blocks;

int descend(int depth)
{
    volatile int one = 1;
    return depth ? descend(depth - 1) * one : 1;
}

int main()
{
    int task = std::getchar();
    if (task == 'c')
        throw std::runtime_error("on purpose");
    for (int i = 0; task == 'g' && i < 1000; i++)
        blocks.emplace_back(1000000, 1);
    if (task == 'b')
        blocks.emplace_back(200000000, 1);
    if (task == 'r')
        descend(1000000);
    if (task == 't')
        std::thread(descend, 1000).join();
    std::printf("%d\n", answer());
}
