<?php

function note($name, $value)
{
    out($name);
    return $value;
}

function run()
{
    $n = 1;
    out($n > 0 ? note('a', 1) : note('b', 2));
    out($n < 0 ? note('c', 3) : note('d', 4));
}
