<?php

function total(int ...$numbers)
{
    $result = 0;
    foreach ($numbers as $number) {
        $result += $number;
    }
    return $result;
}

function run()
{
    out(total(), total(1, 2, 3), total(...[4, 5]));
}
