#include <voxlens/io.h>

#include <iostream>

int main(int argc, char** argv) try {
    const voxlens::io::Scan scan = voxlens::io::read(argc > 1 ? argv[1] : "sample:cells");
    voxlens::compute::Processor processor;
    const voxlens::compute::Image mask = processor.run(scan.frame(), {"gaussian:sigma=2", "threshold"});
    const voxlens::compute::Table table = processor.measure(mask, scan.frame());
    for (std::size_t row = 0; row < table["label"].size(); ++row) {
        std::cout << "Object " << table["label"][row] << " has a mean of " << table["mean"][row] << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
