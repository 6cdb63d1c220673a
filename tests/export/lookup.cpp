// Looks up each input line in the thesaurus argv[1] (.idx) and argv[2] (.dat) with libmythes.
#include <cstdio>
#include <iostream>
#include <mythes.hxx>
#include <string>

int main(int, char** argv) {
    MyThes thesaurus(argv[1], argv[2]);
    for (std::string word; std::getline(std::cin, word);) {
        mentry* meanings = nullptr;
        int count = thesaurus.Lookup(word.c_str(), word.size(), &meanings);
        for (int meaning = 0; meaning < count; meaning++)
            for (int index = 0; index < meanings[meaning].count; index++)
                std::cout << meanings[meaning].psyns[index] << '\t';
        std::cout << '\n';
        thesaurus.CleanUpAfterLookup(&meanings, count);
    }
}
