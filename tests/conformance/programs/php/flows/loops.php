<?php

function run($count)
{
    $a = $b = $c = 'fixed';
    while ($count-- > 0) {
        sink($b); // flow
        sink($c); // safe
        $b = $a;
        $a = source();
        $c = $a;
        $c = 'fixed';
    }
}
