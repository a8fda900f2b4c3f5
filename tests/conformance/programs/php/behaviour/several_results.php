<?php

function divide($a, $b)
{
    return [(int) ($a / $b), $a % $b];
}

function run()
{
    list($quotient, $remainder) = divide(17, 5);
    out($quotient, $remainder);
}
