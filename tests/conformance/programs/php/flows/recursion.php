<?php

function rotate($a, $b, $n)
{
    return $n === 0 ? $a : rotate($b, $a, $n - 1);
}

function run($n)
{
    sink(rotate('fixed', source(), $n)); // flow
    sink(rotate('fixed', 'fixed', $n)); // safe
}
