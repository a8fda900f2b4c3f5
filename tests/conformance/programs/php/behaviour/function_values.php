<?php

function twice($n)
{
    return $n * 2;
}

function apply($function, $value)
{
    return $function($value);
}

function run()
{
    $chosen = fn ($n) => $n + 1;
    out(apply(twice(...), 4), $chosen(4));
}
