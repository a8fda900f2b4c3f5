<?php

function run()
{
    [$a, $b, $c] = [source(), 'fixed', 'fixed'];
    $inner = function () use ($a, $b, &$c) {
        sink($a); // flow
        sink($b); // safe
        $c = $a;
    };
    $inner();
    sink($c); // flow
}
