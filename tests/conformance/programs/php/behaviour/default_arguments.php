<?php

function add($a, $b = 10)
{
    return $a + $b;
}

function run()
{
    out(add(1), add(b: 2, a: 1));
}
