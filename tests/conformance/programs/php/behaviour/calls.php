<?php

function note($value)
{
    out($value);
    return $value;
}

function subtract($a, $b)
{
    return $a - $b;
}

function factorial($n)
{
    return $n <= 1 ? 1 : $n * factorial($n - 1);
}

function run()
{
    out(subtract(note(1), note(2)));
    out(factorial(5));
}
